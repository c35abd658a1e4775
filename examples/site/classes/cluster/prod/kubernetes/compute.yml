classes:
- system.kubernetes.pool
- cluster.prod
