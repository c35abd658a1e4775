parameters:
  _param:
    registry: registry.example.org
    calico_version: v2.6.12
    pod_mtu: 1500
