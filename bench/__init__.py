"""The benchmark: Haymaker beside its peers, in one run. Linux, two cores, loopback only."""
