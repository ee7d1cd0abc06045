//! The C structs have every setting of the engine's tables, with the same default.

use std::fmt::Debug;

use throng::host::{Described, Field};
use throng::{Boids, Formation, Formula, Kind, LockOn, Order, Settings, Vicsek, Zones};
use throng_c::*;

fn assert_has(definition: &dyn Debug, table: &mut dyn Described<2>) {
    let text = format!("{definition:?}");
    for (setting, field) in table.fields() {
        let wanted = match (setting.name, field) {
            ("rules" | "formation", _) => continue,
            ("class", _) => " costs: ".into(),
            ("formulas", _) => " rules: ".into(),
            ("range", Field::Number(_)) => " range: ".into(),
            (name, Field::Number(default)) if !setting.required => format!(" {name}: {default:?}"),
            (name, Field::Whole(default)) => format!(" {name}: {default}"),
            (name, Field::MaybeNumber(_)) => format!(" {name}: {THRONG_UNSET:?}"),
            (name, _) => format!(" {name}: "),
        };
        assert!(text.contains(&wanted), "{text} lacks{wanted}");
    }
}

#[test]
fn every_setting_is_in_its_struct() {
    assert_has(&ThrongSettings::default(), &mut Settings::new());
    assert_has(&ThrongKind::default(), &mut Kind::new());
    assert_has(&ThrongBoids::default(), &mut Boids::new(1.0));
    assert_has(&ThrongVicsek::default(), &mut Vicsek::new(1.0));
    assert_has(&ThrongZones::default(), &mut Zones::new(1.0, 1.0, 1.0));
    assert_has(&ThrongFormula::default(), &mut Formula::new());
    assert_has(&ThrongLockOn::default(), &mut LockOn::new(1.0, 1.0));
    assert_has(&ThrongOrder::default(), &mut Formation::default());
}

#[test]
fn every_order_has_its_constant_and_its_fields() {
    for mut order in Order::<2>::blanks() {
        let constant = format!("THRONG_ORDER_KIND_{} ", order.name().to_uppercase());
        assert!(include_str!("../include/throng.h").contains(&constant), "{constant}");
        assert_has(&ThrongOrder::default(), &mut order);
    }
}
