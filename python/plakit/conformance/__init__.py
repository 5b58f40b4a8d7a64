"""Check anyone's perceptron against the shared cases, and say what is wrong with it."""
