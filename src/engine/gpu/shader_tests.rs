//! Checks of the shaders that need no device.

use super::{
    edit::{Area, Edit},
    kernel::{Circuit, Kernel, LONGEST_STREAMED_PASS, Method},
    layout::Grid,
    proof::Ticket,
    shaders::{ACKNOWLEDGE, StepShader, Utility},
    slabs::{Launch, Portion},
    survey::{Survey, Totals, View},
    testing::any_kernel,
};
use crate::model::Rule;

/// Parses a shader, validates it with no optional capability, and checks that it is fit for
/// Direct3D and Metal as well.
pub(crate) fn validated(source: &str) -> naga::Module {
    let (module, info) = parsed(source);
    assert_eq!(faults_in_hlsl(&module, &info), [""; 0], "{source}");
    let options = naga::back::msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, metal) = naga::back::msl::write_string(&module, &info, &options, &Default::default()).unwrap();
    assert!(metal.entry_point_names.iter().all(Result::is_ok), "{:?}", metal.entry_point_names);
    module
}

fn parsed(source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    let info = validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    (module, info)
}

/// What is wrong with the inputs of a shader's entry points, once it is translated.
///
/// HLSL has no count of workgroups, so naga labels that as a second workgroup ID, and corrects only
/// the uses that it can see. It also adds an invocation index if it finds none among the arguments.
fn faults_in_hlsl(module: &naga::Module, info: &naga::valid::ModuleInfo) -> Vec<&'static str> {
    let (mut hlsl, options, pipeline_options) = (String::new(), Default::default(), Default::default());
    let mut writer = naga::back::hlsl::Writer::new(&mut hlsl, &options, &pipeline_options);
    let names = writer.write(module, info, None).unwrap().entry_point_names;
    let mut faults = Vec::new();
    for name in names.into_iter().map(Result::unwrap) {
        let (_, signature) = hlsl.lines().find_map(|line| line.split_once(&format!(" {name}("))).unwrap();
        let mut inputs = signature.to_owned();
        for type_name in signature.split([' ', ',']) {
            if let Some((_, members)) = hlsl.split_once(&format!("struct {type_name} {{")) {
                inputs += members.split('}').next().unwrap();
            }
        }
        let semantics = ["SV_GroupID", "SV_GroupIndex", "SV_GroupThreadID", "SV_DispatchThreadID"];
        faults.extend(semantics.into_iter().filter(|semantic| inputs.matches(semantic).count() > 1));
    }
    // wgpu supplies that count to an indirect dispatch only while validating it, which we turn off.
    let counts_groups = |argument: &naga::FunctionArgument| {
        argument.binding == Some(naga::Binding::BuiltIn(naga::BuiltIn::NumWorkGroups))
    };
    if module.entry_points.iter().any(|entry| entry.function.arguments.iter().any(counts_groups)) {
        faults.push("num_workgroups");
    }
    faults
}

/// Asserts that a Rust struct has the size, fields and offsets of the shader's struct of its name.
macro_rules! assert_same_layout {
    ($module:expr, $name:ident { $($field:ident),* }) => {{
        let module = &$module;
        let (_, found) = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(stringify!($name))).unwrap();
        let naga::TypeInner::Struct { members, span } = &found.inner else { panic!("{found:?}") };
        let offsets: Vec<_> = members.iter().map(|member| (member.name.as_deref().unwrap(), member.offset as usize)).collect();
        assert_eq!(offsets, [$((stringify!($field), std::mem::offset_of!($name, $field))),*]);
        assert_eq!(*span as usize, size_of::<$name>());
    }};
}
pub(crate) use assert_same_layout;

#[test]
fn inputs_that_direct3d_would_get_wrong_are_found() {
    let (module, info) = parsed(
        "struct Invocation {
            @builtin(workgroup_id) group: vec3<u32>,
            @builtin(num_workgroups) groups: vec3<u32>,
            @builtin(local_invocation_index) lane: u32,
        }
        var<workgroup> total: u32;
        fn index_of(invocation: Invocation) -> u32 { return invocation.group.y * invocation.groups.x; }
        @compute @workgroup_size(64) fn in_a_struct(invocation: Invocation) { total = index_of(invocation); }
        @compute @workgroup_size(64) fn alone(@builtin(num_workgroups) groups: vec3<u32>) {}",
    );
    assert_eq!(faults_in_hlsl(&module, &info), ["SV_GroupID", "SV_GroupIndex", "num_workgroups"]);
}

fn step(kernel: Kernel, rule: Rule, tracked: bool, folded: bool) -> naga::Module {
    validated(&StepShader { kernel, rule, tracked, folded }.source())
}

#[test]
fn every_shader_is_valid_on_every_backend() {
    for method in Method::ALL {
        for generations in 1..=LONGEST_STREAMED_PASS {
            let kernel = Kernel { method, generations, unrolling: 1 + generations % 3, ..any_kernel() };
            step(kernel, Rule::LIFE, method != Method::Block && generations % 4 < 2, generations % 2 == 0);
        }
        for circuit in Circuit::BUILT_IN {
            for rule in [Rule::LIFE, Rule::from_masks(0b1_0100_1001, 0b1_1000_1101)] {
                step(Kernel { method, circuit: circuit.clone(), ..any_kernel() }, rule, false, false);
            }
        }
    }
    for (place, utility) in Utility::ALL.into_iter().enumerate() {
        let module = validated(&utility.source(1024));
        assert!(
            module.entry_points.iter().any(|entry| entry.name == utility.entry_point()) && utility as usize == place
        );
    }
}

#[test]
fn parameters_are_laid_out_as_the_shaders_expect() {
    let module = |utility: Utility| validated(&utility.source(1024));
    let edit = module(Utility::Sow);
    assert_same_layout!(
        edit,
        Grid { width, columns, rows, halo, panel_columns, page_rows_log2, pages_across_log2, tile_rows }
    );
    assert_same_layout!(validated(ACKNOWLEDGE), Ticket { previous, number });
    assert_same_layout!(
        step(any_kernel(), Rule::LIFE, false, false),
        Launch { first_group, groups_across, strip_rows }
    );
    assert_same_layout!(edit, Area { left, top, right, bottom });
    assert_same_layout!(edit, Edit { area, origin, seed, threshold, all_alive, painting, ink });
    assert_same_layout!(module(Utility::PlanChanged), Portion { first_part, end_part, lanes });
    assert_same_layout!(module(Utility::Digest), Survey { area, first_row });
    assert_same_layout!(module(Utility::Count), Totals { population_low, population_high, bounds });
    assert_same_layout!(
        module(Utility::Tally),
        View { area, first_block, first_row, scale, blocks_across, piece_width, piece_height, pieces_across }
    );
}
