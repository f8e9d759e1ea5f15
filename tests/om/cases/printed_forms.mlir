// eval: --class Top --arg '"Top/core"' --arg null
// Aliases, types without their dialect's prefix, and paths that have not been frozen.
!part = !om.class.type<@Part>
!parts = !om.list<!part>
!bus = !hw.array<4xi8>
#width = #om.integer<32 : si8> : !om.integer
#widths = #om.list<!om.integer, [#width, #width]> : !om.list<!om.integer>
#file = #hw.output_file<"top.sv", excludeFromFileList>
#notes = {owner = "me", pins = [1, 2]}
module {
  om.class @Part(%name: !om.string) -> (name: !om.string) attributes {output_file = #file, notes = #notes} {
    om.class.fields %name : !om.string
  }
  om.class @Top(%base: !om.basepath, %clock: !om.path) -> (base: !om.basepath, clocks: !om.list<!om.path>, parts: !parts, widths: !om.list<!om.integer>, wire: !om.ref) {
    %name = om.constant "alu" : !om.string
    %part = om.object @Part(%name) : (!om.string) -> !part
    %one = om.list_create %part : !part
    %parts = om.list_concat %one, %one : <!part>
    %clocks = om.list_create %clock : !om.path
    %two = om.constant #widths
    %widths = om.list_concat %two : <!om.integer>
    %wire = om.constant #om.ref<#hw.innerNameRef<@Core::@ready>> : !om.ref
    om.class.fields %base, %clocks, %parts, %widths, %wire : !om.basepath, !om.list<!om.path>, !parts, !om.list<!om.integer>, !om.ref
  }
}
