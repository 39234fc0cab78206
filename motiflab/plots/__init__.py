"""Figures from results, with no Streamlit."""
