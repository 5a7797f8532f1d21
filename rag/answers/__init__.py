"""Answers to questions, with citations that code has checked."""
