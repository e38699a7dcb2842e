"""Compiled code that only a ResNet needs. It compiles on first use."""
