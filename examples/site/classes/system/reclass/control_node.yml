parameters:
  reclass:
    storage:
      node:
        control_node01:
          name: ctl01
          domain: ${_param:cluster_domain}
          classes:
          - cluster.${_param:cluster_name}.kubernetes.control
          params:
            single_address: ${_param:control_node01_address}
