"""Tests, tables, figures and reports, made from the long tables of the studies."""
