"""Exact tables of endings with few men, by retrograde analysis."""
