"""Draws identity documents of nobody, and photographs them badly."""
