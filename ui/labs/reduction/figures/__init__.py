"""Pictures of PCA, kernel PCA and LDA."""
