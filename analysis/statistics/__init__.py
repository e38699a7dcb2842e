"""Estimates, intervals and tests, as plain functions of numbers. They know no game."""
