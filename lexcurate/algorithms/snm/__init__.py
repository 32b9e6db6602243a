"""The kernels of Sparse Non-negative Matrix language modelling (Shazeer, Pelemans and Chelba)."""
