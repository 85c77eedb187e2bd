"""The network for chi_sim, which is narrower than the stock one and reads closer strips."""
