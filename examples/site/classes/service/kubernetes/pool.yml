applications:
- kubernetes
parameters:
  kubernetes:
    pool:
      enabled: true
      address: ${_param:single_address}
      host:
        name: ${linux:system:name}
      apiserver:
        host: ${_param:kubernetes_api_address}
