classes:
- system.reclass.control_node
- cluster.prod
parameters:
  _param:
    single_address: 10.10.0.10
  reclass:
    storage:
      node:
        compute_rack01:
          name: cmp<<count>>
          domain: ${_param:cluster_domain}
          classes:
          - cluster.prod.kubernetes.compute
          params: {}
          repeat:
            count: 3
            digits: 2
            ip_ranges:
              rack: 10.10.1.11-10.10.1.40
            params:
              single_address:
                value: <<rack>>
