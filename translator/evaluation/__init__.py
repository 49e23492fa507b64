"""Scores for translations, by sacreBLEU."""
