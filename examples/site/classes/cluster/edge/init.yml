parameters:
  _param:
    cluster_name: edge
    cluster_domain: edge.example.org
    control_node01_address: 10.20.0.11
    kubernetes_api_address: ${_param:control_node01_address}
    kubernetes_admin_password: not-real-either
