"""The models lab: the classic models that come before ensembles."""
