"""Measures Mailvane beside its peers. bench/run starts it."""
