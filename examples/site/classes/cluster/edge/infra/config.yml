classes:
- system.reclass.control_node
- cluster.edge
parameters:
  _param:
    single_address: 10.20.0.10
  reclass:
    storage:
      # Machines whose name starts with cmp become compute nodes when they register.
      class_mapping:
        compute:
          expression: <<node_hostname>>__startswith__cmp
          node_class:
            value_template:
            - cluster.<<node_cluster>>.kubernetes.compute
          node_param:
            single_address:
              value_template: <<node_control_ip>>
