classes:
- service.kubernetes.master
- system.kubernetes.pool
parameters:
  kubernetes:
    master:
      network:
        engine: calico
