classes:
- service.kubernetes.pool
- system.kubernetes.defaults
parameters:
  kubernetes:
    pool:
      network:
        engine: calico
        calico:
          calicoctl_image: ${_param:registry}/calico/ctl:${_param:calico_version}
          cni_image: ${_param:registry}/calico/cni:${_param:calico_version}
          mtu: ${_param:pod_mtu}
          etcd:
            members:
            - host: ${_param:control_node01_address}
              port: 2379
