classes:
- system.kubernetes.master
- cluster.edge.kubernetes.compute
parameters:
  kubernetes:
    master:
      network:
        engine: flannel
        private_ip_range: 10.244.0.0/16
