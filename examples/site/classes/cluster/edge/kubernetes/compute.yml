classes:
- system.kubernetes.pool
- cluster.edge
parameters:
  kubernetes:
    pool:
      network:
        # The edge sites have no BGP.
        engine: flannel
