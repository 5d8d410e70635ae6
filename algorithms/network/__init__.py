"""The perceptron, and the multilayer perceptron with backpropagation."""
