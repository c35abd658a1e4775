classes:
- system.kubernetes.master
- cluster.prod
