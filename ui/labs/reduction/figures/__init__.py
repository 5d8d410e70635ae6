"""Pictures of PCA, kernel PCA, LDA and t-SNE."""
