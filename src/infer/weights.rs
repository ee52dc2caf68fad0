//! Every fitted number of inference. `cargo bench --bench inference -- refit` fits them again and rewrites this file.
//!
//! Unless its comment says otherwise, a weight is a [`Cost`]: 69 halves a probability, and -69 doubles it.

use super::cost::Cost;

macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident = $value:literal,)*) => {
        /// The weights by which guesses are compared.
        #[derive(Clone)]
        #[allow(missing_docs)]
        pub struct Weights {
            $($(#[$doc])* pub $name: Cost,)*
        }

        impl Weights {
            /// Those that tfknot uses.
            pub const FITTED: Weights = Weights { $($name: $value,)* };

            /// Each weight, with its name.
            pub fn each_mut(&mut self) -> Vec<(&'static str, &mut Cost)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

weights! {
    // That one block names another, by their kinds.
    reference_with_unknown_step = 100,
    reference_in_validation = 400,
    reference_in_argumentless_data = 500,
    call_names_own_module = 150,
    call_names_whole_module = -50,
    reference_to_whole_module = 50,
    output_names_variable = 100,

    // That one resource names another, by what their types usually do.
    reference_usual_for_types = -260,
    reference_within_type = 80,
    reference_between_unrelated_types = 80,
    reference_against_types = 240,

    // That one resource depends on another by way of blocks that are not listed.
    dependence_usual_for_types = -100,
    dependence_against_types = 200,

    // Discounts for similar names.
    same_resource_name = 100,
    same_words = 450,
    variable_named_after_user = 220,

    // That a block waits for a provider.
    provider_of_own_module = -250,
    provider_of_caller = -200,
    provider_with_alias = 70,
    provider_with_other_name = 900,
    provider_awaits_callers = 200,

    // Waits that only the order of the names suggests.
    wait_within_block = 600,
    wait_between_change_and_destroy = 100,
    wait_between_value_and_destroy = 300,

    // That a step names one more listed step. In a whole module, all that it could name is listed.
    extra_of_resource_in_whole_module = 10,
    extra_of_data_in_whole_module = 20,
    extra_of_local_in_whole_module = 150,
    extra_of_module_start = 50,
    extra_of_resource = 90,
    extra_of_value = 250,
    extra_of_variable = 140,
    /// The discount for the resource that a module is about.
    extra_of_main_resource = 170,
    /// Percent of the logarithm of the number that it has already.
    extra_growth = 50,

    // The tree of Terraform's search.
    /// That a node waits for none of the later ones, while all of them are still to come.
    leave_early = 80,
    leave_early_in_whole_module = 200,
    /// The most that it costs for a step to name no later node.
    dead_end_at_variable = 40,
    dead_end_if_cut_off = 100,
    dead_end_with_exit = 200,
    /// Added where it is not yet known to wait for an earlier node.
    dead_end_without_exit = 60,
    /// Added to the most that it costs to go on from a node that surely names an earlier one.
    go_on_despite_exit = 160,
    /// That part of a module is reached from elsewhere than the call that names all of it.
    second_user_of_module = 300,
    /// Percent of the cost of going back to that call.
    return_to_user_of_module = 25,
    parent_cut_off = 450,
    /// The margin that a parent is given if only later names bear it out.
    margin_of_late_winner = 30,

    // Where a branch of that tree leads back to. Those by distance are percents of its logarithm.
    first_exit_misses_start = 60,
    first_exit_by_distance = 10,
    exit_within_own_run = 400,
    exit_to_sibling_by_distance = 70,
    exit_above_parent = 60,
    exit_above_parent_by_distance = 50,

    // Joining components where the order is no help.
    join_needs_no_wait = 300,
    join_closes_short_loop = 200,

    // Which wait of a configuration's cycle is offered as the cut.
    /// Percent of the logarithm of its place in the search.
    cut_by_place = 10,
    /// For a wait that is surely not there.
    cut_by_doubt = 180,
    cut_end_inside_module = 20,
    cut_at_provider = -80,
    cut_at_local = 80,

    // How a margin over the next best choice becomes a likelihood.
    /// In percent.
    likelihood_without_margin = 40,
    /// The margin that removes half of the remaining doubt.
    margin_of_half_doubt = 140,

    // How rare the releases are, beside Terraform 1.7 and later.
    releases_1_6 = 70,
    releases_1_3_to_1_5 = 70,
    releases_0_15_to_1_2 = 120,
    releases_0_14 = 200,
    releases_0_13 = 130,
    releases_early_0_13 = 400,
    releases_0_12 = 170,
    releases_to_0_11 = 300,

    // The dependencies behind a cycle with destroys.
    /// The discount for each. A block has about one and a half.
    dependency_discount = 40,
    dependency_in_count = 200,
    dependency_at_destroy = 300,
    dependency_unlisted_between_changes = 200,
    dependency_unlisted = 170,
    dependency_removed = 200,
    dependency_added = 200,
    dependency_added_unlisted = 100,

    // Which plain destroys `create_before_destroy` puts last.
    last_replacement_not_deposed = 600,
    last_replacement = 70,
    first_removal_beside_deposed = 250,
    last_removal_beside_replacement = 150,
    last_removal = 70,

    // What is possible, but is not how most changes go.
    deposed_in_earlier_run = 270,
    change_without_upstream_change = 170,
    removal_without_inherited_setting = 300,
    loop_through_provider = 100,
    /// That a destroy goes first where Terraform 1.16 would have put it last.
    setting_did_not_spread = 600,

    // Sampling with other inputs, or with part of the list.
    /// For each wait that other inputs contradict or add.
    contradicted_wait = 250,
    waiter_cut_off = 400,
    /// That a wait closes a loop, where the loop may well run through the names that were cut off.
    loop_despite_cut_off = 150,
    /// For each name out of order, where a few instances stand for the rest.
    disorder_if_folded = 150,
}

// The likelihoods of waits that are not weighed against others.
pub const NEARLY_CERTAIN: f32 = 0.9;
pub const USUAL: f32 = 0.6;
pub const EVEN: f32 = 0.5;
pub const UNLIKELY: f32 = 0.3;
