//! Checks of the shaders that need no device.

use super::{
    edit::{Area, Edit},
    layout::Grid,
    programs::{Chore, Program, StepVariant},
    slabs::Launch,
    survey::{Survey, Totals, View},
    tuning::MOST_GENERATIONS,
};
use crate::model::Rule;

/// Parses a shader, and validates it with no optional capability.
pub(crate) fn validated(source: &str) -> naga::Module {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
    module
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
fn every_step_variant_is_valid() {
    for generations in 1..=MOST_GENERATIONS {
        for (tracked, folded) in [(false, false), (false, true), (true, false), (true, true)] {
            for rule in [Rule::LIFE, Rule::from_masks(0b1_0100_1001, 0b1_1000_1101)] {
                validated(
                    &Program::Step(StepVariant { generations, lanes: 32, tracked, folded, rule, life_circuit: None })
                        .source(),
                );
            }
        }
    }
}

#[test]
fn parameters_are_laid_out_as_the_shaders_expect() {
    let module = |chore| validated(&Program::Chore(chore).source());
    let edit = module(Chore::Sow);
    assert_same_layout!(
        edit,
        Grid { width, columns, rows, halo, panel_columns, page_rows_log2, pages_across_log2, strip_rows, tile_rows }
    );
    assert_same_layout!(edit, Area { left, top, right, bottom });
    assert_same_layout!(edit, Edit { area, origin, seed, threshold, all_alive, painting, ink });
    assert_same_layout!(module(Chore::PlanChanged), Launch { most_groups, lanes });
    assert_same_layout!(module(Chore::Digest), Survey { area, first_row });
    assert_same_layout!(module(Chore::Count), Totals { population_low, population_high, bounds });
    assert_same_layout!(
        module(Chore::Tally),
        View { area, first_block, first_row, scale, blocks_across, piece_width, piece_height, pieces_across }
    );
}
