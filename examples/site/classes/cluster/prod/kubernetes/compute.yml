classes:
- system.kubernetes.pool
- cluster.prod
parameters:
  kubernetes:
    pool:
      allow_swap: 'false'
