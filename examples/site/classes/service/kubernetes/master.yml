# On a Salt master, classes/service/kubernetes is a link into the installed formula.
applications:
- kubernetes
parameters:
  kubernetes:
    master:
      enabled: true
      service_addresses: 10.254.0.0/16
      apiserver:
        address: ${_param:single_address}
      admin:
        username: admin
        password: ${_param:kubernetes_admin_password}
