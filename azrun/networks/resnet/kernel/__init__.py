"""Compiled code that only a ResNet needs. It has a cache of its own, and compiles on first use."""
