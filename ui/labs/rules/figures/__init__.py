"""Pictures of itemsets and rules."""
