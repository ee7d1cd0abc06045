//! Trajectories as trackers and simulators export them: one agent for each that was there.

use crate::support::Folder;

/// Where the agents of a table start, and what the command said about it.
fn start_of(table: &str, options: &str) -> (Vec<String>, String) {
    let folder = Folder::new();
    let told =
        folder.write("t.csv", table).notes(&format!("run t.csv --steps 0 --out o.csv {options}"));
    (folder.rows("o.csv").iter().map(|row| row[2..4].join(" ")).collect(), told)
}

const START: [&str; 2] = ["1.5 2.0", "3.0 4.0"];

#[test]
fn the_start_is_the_earliest_time_under_any_name() {
    let rows = "1,0,9,9\n0,0,1.5,2\n0,1,3,4\n1,1,8,8\n";
    for header in [
        "time,id,x,y",
        "t,id,x,y",
        "FR,ID,X,Y",
        "Time (s),particle,x,y",
        "time_ms,track_id,pos_x,pos_y",
        "seconds,other,x,y",
        "frameIdx,trackId,xCenter,yCenter",
        "timestamp,individual,x_m,y_m",
    ] {
        assert_eq!(
            start_of(&format!("{header}\n{rows}"), ""),
            (START.map(String::from).into(), "".into()),
            "{header}"
        );
    }
    for table in [
        "#framerate: 8\n#X,Y: the coordinates (in metres)\n\t\t\n#ID\tFR\tX\t\tY\n1\t0\t1.5\t2\n2 0 3 4\n1\t1\t9\t9\n",
        "frame,time,individual,x,y\n0,0.0,0,1.5,2\n0,0.0,1,3,4\n1,0.04,0,9,9\n",
        "step,frame,x,y,X\n7,7.0,1.5,2,1.50\n7,7,3,4,3\n8,8,9,9,9\n",
        "time,x,y\n2026-03-10 09:00:00,9,9\n2026-03-09T23:59:59.5Z,1.5,2\n2026-03-09T23:59:59.5Z,3,4\n",
        "time,x,y\n10:00:00,9,9\n9:59:59,1.5,2\n9:59:59,3,4\n",
        "ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_T\nSpot ID,Track ID,X,Y,T\n,,(micron),(micron),(sec)\n\
         70,0,9,9,5\n71,0,1.5,2,0\n72,1,3,4,0\n",
        // Each id comes once, so this is a list and its times are ignored.
        "id,time,x,y\n1,3 pm,1.5,2\n2,4 pm,3,4\n",
    ] {
        assert_eq!(start_of(table, ""), (START.map(String::from).into(), "".into()), "{table}");
    }
}

#[test]
fn frame_picks_a_number_of_frames_or_a_place_among_times() {
    for table in
        ["frame,x,y\n1,9,9\n2,3,4\n", "t,x,y\n0.5,9,9\n1,3,4\n0,9,9\n", "x1,y1\n9,9\n9,9\n3,4\n"]
    {
        assert_eq!(start_of(table, "--set spawn.frame=2").0, ["3.0 4.0"], "{table}");
    }
}

#[test]
fn columns_for_each_animal_are_one_agent_each() {
    for header in [
        "x1,y1,x2,y2,x10,y10",
        "X_1,Y_1,X_2,Y_2,X_3,Y_3",
        "fish0_x,fish0_y,fish1_x,fish1_y,fish2_x,fish2_y",
    ] {
        let (start, told) =
            start_of(&format!("seconds,{header}\n0,1.5,2,nan,nan,3,4\n0.04,9,9,8,8,7,7\n"), "");
        assert!(start == START && told.contains("t.csv:2: 1 agent is missing"), "{start:?} {told}");
    }
    let (start, told) = start_of(
        "X1\tY1\tProbId1\tX2\tY2\tProbId2\t\n1.5\t2\t1\t3\t4\t1\t\n9\t9\t1\t8\t8\t1\t\n",
        "",
    );
    assert!(start == START && told.contains("2 rows is taken for a frame"), "{start:?} {told}");
}

#[test]
fn whatever_is_left_out_is_counted_aloud() {
    for (table, note) in [
        (
            "id,x,y\n0,1.5,2\n1,NaN,1\n2,inf,-inf\n3,,\n4,NA,NA\n5,3,4\n",
            "t.csv:3: 4 agents are missing",
        ),
        ("#ID\tFR\tX\tY\n1\t0\t1.5\t2\n2\t0\t\t\n3\t0\t3\t4\n", "t.csv:3: 1 agent is missing"),
        ("t,x1,y1,x2,y2\n0,nan,nan,nan,nan\n1,1.5,2,3,4\n", "t.csv:3: everybody is missing"),
        ("zeit,id,x,y\n0,0,1.5,2\n0,1,3,4\n1,0,9,9\n1,1,8,8\n", "t.csv:4: 2 rows repeat"),
        ("step,id,x,y\n0,0,1.5,2\n0,1,3,4\nstep,id,x,y\n0,0,1.5,2\n", "t.csv:5: 1 row repeats"),
        ("id,x,y\n0,1.5,2\n#1,9,9\n2,3,4\n", "t.csv:3: 1 row is a comment"),
    ] {
        let (start, told) = start_of(table, "");
        assert!(
            start == START && told.contains(note) && told.lines().count() == 1,
            "{table}: {start:?} {told}"
        );
    }
    let folder = Folder::new();
    folder.write("t.csv", "x,y\n1,2\nnan,nan\n");
    assert_eq!(folder.notes("sweep t.csv --steps 2 --vary world.dt=0.1,0.2").lines().count(), 1);
}

#[test]
fn rows_that_may_or_may_not_be_other_agents_are_refused() {
    for (table, parts) in [
        ("frame,id,x,y\n0,7,1,2\n0,7,3,4\n", &["t.csv:3", "`7`", "line 2"][..]),
        ("team,id,x,y\n0,7,1,2\n1,7,3,4\n", &["t.csv:3", "another kind or team"]),
        ("frame,id,x1,y1,x2,y2\n0,7,1,2,3,4\n", &["t.csv:1", "`id`"]),
        ("frame,x1,y1,x2,y2\n0,1,2,3,4\n0,5,6,7,8\n", &["t.csv:3", "second row"]),
        ("head1_x,head1_y,tail1_x,tail1_y\n1,2,3,4\n", &["t.csv:1", "no header"]),
        ("step,frame,x,y\n0,0,1,2\n5,1,3,4\n", &["t.csv:3", "`step` and `frame`"]),
        ("time,x,y\n01/02/2026,1,2\n", &["t.csv:2", "year first"]),
    ] {
        Folder::new().write("t.csv", table).refuses("run t.csv", parts);
    }
}
