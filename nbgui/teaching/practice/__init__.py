"""Calculations to do by hand, checked step by step."""
