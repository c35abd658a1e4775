parameters:
  _param:
    cluster_name: prod
    cluster_domain: prod.example.org
    control_node01_address: 10.10.0.11
    kubernetes_api_address: ${_param:control_node01_address}
    kubernetes_admin_password: not-a-real-password
    # The racks are joined by VXLAN.
    pod_mtu: 1450
