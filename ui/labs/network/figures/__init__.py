"""Pictures of the perceptron and the multilayer perceptron."""
