"""Principal component analysis by Jacobi rotations: bytes or arrays in, numbers out."""
