"""Plotly figures for the dashboards and the export. They draw results and test nothing."""
