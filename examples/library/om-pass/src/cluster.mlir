om.class @Host(%name: !om.string, %port: !om.integer) -> (url: !om.string, port: !om.integer, debug: !om.string) {
  %scheme = om.constant "http://" : !om.string
  %url = om.string.concat %scheme, %name : !om.string
  %console = om.constant "/console" : !om.string
  %debug = om.string.concat %url, %console : !om.string
  om.class.fields %url, %port, %debug : !om.string, !om.integer, !om.string
}

om.class @Cluster(%port: !om.integer) -> (primary: !om.class.type<@Host>) {
  %name = om.constant "ada" : !om.string
  %primary = om.object @Host(%name, %port) : (!om.string, !om.integer) -> !om.class.type<@Host>
  om.class.fields %primary : !om.class.type<@Host>
}
