use crate::{FIX, Lab};
use unblur_files::grades::{self, Correct::*};

#[test]
fn verdicts_and_notes_survive_later_gradings() {
    let lab = Lab::new();
    let patches = [
        "return 2*n; // twice",
        "return n + n;",
        "return n+n;",
        "++n; return 2 * n - 2;",
        "return n << 1;",
        "=1+1",
    ];
    let verdicts =
        |patches: &[&str]| lab.grade(patches).iter().map(|row| row.correct).collect::<Vec<_>>();
    assert_eq!(verdicts(&patches), [Yes, Unreviewed, Unreviewed, Unreviewed, Unreviewed, No]);

    // As a spreadsheet saves it: other separators and line ends, another order, a column more.
    let saved = "\u{feff}Correct;task;subject;rank;patch;result;Why\r\n\
                 NO;twice;m;4;\"'++n; return 2 * n - 2;\";plausible;overflows\r\n\
                 Yes;twice;m;2;\"return n + n;\";plausible;\r\n";
    lab.write("grades.csv", saved);
    assert_eq!(verdicts(&patches), [Yes, Yes, Yes, No, Unreviewed, No]);

    let aside = lab.path("grades.set-aside.csv");
    assert!(!aside.exists());
    assert_eq!(verdicts(&[FIX]), [Yes]);
    assert_eq!(grades::read(&aside).unwrap().len(), 2);

    // Our own `yes` goes with the fix that it came from.
    lab.set_task(5, "return n << 1;");
    let rows = lab.grade(&patches);
    assert_eq!(
        rows.iter().map(|row| row.correct).collect::<Vec<_>>(),
        [Unreviewed, Yes, Yes, No, Yes, No]
    );
    assert_eq!(rows[3].notes, [("Why".into(), "overflows".into())]);
    assert!(!aside.exists());
}

#[test]
fn another_file_is_never_replaced() {
    let lab = Lab::new();
    lab.write_patches(&[FIX]);
    lab.write("grades.csv", "my thesis");
    assert!(lab.run(lab.args()).unwrap_err().contains("--out would replace"));
    assert_eq!(std::fs::read_to_string(lab.path("grades.csv")).unwrap(), "my thesis");
}
