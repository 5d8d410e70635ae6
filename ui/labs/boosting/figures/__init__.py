"""Pictures of ensembles."""
