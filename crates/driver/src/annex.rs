//! Which of the annex's services a file is linked with.

use tsir::internal::Reach;
use tsir_annex::internal::{SERVICES, Service};

/// What the language's own `toLocaleString` and its kin need. Text that is compiled at run time may call those too.
const FOR_ANY_TEXT: [&str; 4] = ["IcuCase", "IcuDates", "IcuLocales", "IcuNumbers"];

/// The services that a program has given a reason to link. It must be asked before the platform is added, which spells every lead.
pub(crate) fn allowed_by(program: &Reach) -> Vec<&'static Service> {
    let spells_any = |leads: &str| leads.split_whitespace().any(|lead| program.builtins().spells(lead));
    SERVICES.iter().filter(|service| service.leads.is_empty() || spells_any(service.leads)).collect()
}

/// The names and the symbols of those among them that the platform calls.
pub(crate) fn linked(allowed: &[&Service], all: &Reach, compiles_text: bool) -> Vec<(&'static str, &'static str)> {
    let is_called = |name| all.builtins().spells(name) || (compiles_text && FOR_ANY_TEXT.contains(&name));
    allowed.iter().filter(|service| is_called(service.name)).map(|service| (service.name, service.symbol)).collect()
}
