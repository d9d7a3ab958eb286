use std::path::Path;
use unblur_author::{check, import, new, tokens};
use unblur_study::{Goal, Study};

fn check(dir: Option<&Path>) -> Result<(), String> {
    check::run(check::Args { dir: dir.map(Into::into), ..Default::default() })
        .map_err(|error| error.to_string())
}

fn write(path: &Path, text: &str) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

#[test]
fn each_bundled_bug_fails_its_tests_and_each_fix_passes() {
    let study = Study::load(None).unwrap();
    assert_eq!(study.tasks.len(), 16);
    for task in &study.tasks {
        assert!(matches!(task.goal, Goal::Repair { fix: Some(_), tests: Some(_), .. }));
        assert!((12..=56).contains(&task.public.source.lines().count()), "{}", task.public.id);
    }
    check(None).unwrap();
}

#[test]
fn the_validation_study_has_ten_short_areas_in_longer_snippets() {
    let study = Study::load(Some(Path::new("../../bugs/validation"))).unwrap();
    assert_eq!(study.tasks.len(), 10);
    for task in &study.tasks {
        let Goal::Question { area, .. } = &task.goal else { panic!("{}", task.public.id) };
        assert!(area.iter().map(|lines| lines.end().0 + 1 - lines.start().0).sum::<u32>() <= 3);
        assert!((23..=60).contains(&task.public.source.lines().count()), "{}", task.public.id);
    }
}

#[test]
fn a_new_study_works_and_check_places_each_fault_made_in_it() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    new::run(new::Args { dir: dir.into() }).unwrap();
    assert!(
        new::run(new::Args { dir: dir.into() }).unwrap_err().to_string().contains("is not empty")
    );
    let copy = |id: &str, change: &dyn Fn(String) -> String| {
        for name in ["task.toml", "SumTo.java", "SumToTest.java"] {
            let text = std::fs::read_to_string(dir.join("sum-to").join(name)).unwrap();
            write(&dir.join(id).join(name), &change(text));
        }
    };
    copy("windows é", &|text| {
        format!(
            "\u{feff}{}",
            text.replace("    ", "\t").replace("number", "größe").replace('\n', "\r\n")
        )
    });
    check(Some(dir)).unwrap();

    let faults = [
        (
            "a",
            "number <= last",
            "number <= last + 1",
            "task.toml:6: `fix` fails the tests (java.lang.AssertionError: sumTo(0) gave 1)",
        ),
        ("b", "last <= 20", "last <= 0", "task.toml:7: the bug passes the tests"),
        (
            "c",
            "number <= last",
            "number <= lost",
            "task.toml:6: `fix` does not compile: cannot find symbol",
        ),
        ("d", "SumTo.sumTo(last)", "SumTo.sum(last)", "SumToTest.java:4: this does not compile"),
        ("e", "return sum;", "return sum", "SumTo.java:7: this does not compile: ';' expected"),
        (
            "f",
            "return sum;",
            "Thread.yield(); return sum;",
            "task.toml:2: the program uses java.lang.Thread.yield",
        ),
        (
            "g",
            "void main",
            "void run",
            "task.toml:6: `fix` fails the tests (java.lang.AssertionError: SumToTest has no public main",
        ),
    ];
    for (id, old, new, _) in faults {
        copy(id, &|text| text.replace(old, new));
    }
    let error = check(Some(dir)).unwrap_err();
    assert!(error.starts_with("the study has 7 problems"), "{error}");
    for (id, _, _, message) in faults {
        assert!(error.contains(&dir.join(id).join(message).display().to_string()), "{id}: {error}");
    }
}

#[test]
fn tokens_have_their_text_place_and_family() {
    let mut out = Vec::new();
    tokens::write("int é\n\t>> 1 // ok", &mut out).unwrap();
    let lines: Vec<_> = str::from_utf8(&out).unwrap().lines().collect();
    assert_eq!(lines.len(), 7);
    assert_eq!(lines[1], r#"{"text":"é","line":1,"column":5,"family":"identifier"}"#);
    assert_eq!(lines[3], r#"{"text":">","line":2,"column":3,"family":"operator"}"#);
}

/// Programs of our own, laid out as QuixBugs is.
fn checkout(dir: &Path) {
    let program = |package: &str, name: &str, body: &str| {
        let source = format!(
            "package {package};\r\n{}\r\n/*\r\n * Notes\r\n */\r\n\r\npublic class {name} {{\r\n    \
             public static int/**/of(Box box) {{\r\n        {body}\r\n    }}\r\n}}\r\n",
            if package == "java_programs" { "" } else { "import java_programs.Box;" }
        );
        write(&dir.join(format!("{package}/{name}.java")), &source);
    };
    program("java_programs", "HALF", "/* hm */ return box.n / \"//.\".length(); // 2 is right");
    program("correct_java_programs", "HALF", "return box.n/2;");
    program("java_programs", "LONGER", "return 1;");
    program("correct_java_programs", "LONGER", "box.n++;\nreturn 1;");
    write(
        &dir.join("java_programs/Box.java"),
        "package java_programs; public class Box { public int n = 8; }",
    );
    write(&dir.join("java_programs/Unused.java"), "class Unused {}");
    let tests = "package java_testcases.junit; import java_programs.*; public class HALF_TEST {
        @org.junit.Test public void half() { org.junit.Assert.assertEquals(Oracle.HALF, HALF.of(new Box())); } }";
    write(&dir.join("java_testcases/junit/HALF_TEST.java"), tests);
    write(
        &dir.join("java_testcases/junit/Oracle.java"),
        "package java_testcases.junit; class Oracle { static int HALF = 4; }",
    );
    let python = "def half(n): pass\n\"\"\"\nOne \"Half\"\nhalf\n\nHalves *n*.\n\nInput:\n    n: an int\n\nExample:\n    >>> half(8)\n    4\n\"\"\"\n";
    write(&dir.join("python_programs/half.py"), python);
}

#[test]
fn import_derives_the_bug_and_its_fix_and_strips_comments() {
    let dir = tempfile::tempdir().unwrap();
    let (from, out) = (dir.path().join("checkout"), dir.path().join("study"));
    let import = |all| {
        let benchmark =
            import::Benchmark::Quixbugs { checkout: from.clone(), out: out.clone(), all };
        import::run(import::Args { benchmark }).map_err(|error| error.to_string())
    };
    assert!(import(true).unwrap_err().contains("is not a checkout"));
    checkout(&from);
    assert!(import(false).unwrap_err().contains("BITCOUNT.java: this file is missing"));
    assert!(!out.exists());
    import(true).unwrap();

    let study = Study::load(Some(&out)).unwrap();
    let [task] = &study.tasks[..] else { panic!("LONGER's fix adds a line") };
    let source = "package java_programs;\n\npublic class HALF {\n    public static int of(Box box) {\n        \
                  return box.n / \"//.\".length();\n    }\n}";
    assert_eq!((task.public.id.as_str(), task.public.title.as_str()), ("half", "One \"Half\""));
    assert_eq!((task.public.source.as_str(), task.public.buggy_line.unwrap().0), (source, 5));
    for part in
        ["<p>Halves *n*.</p>", "<li>n: an int</li>", "<code>&gt;&gt;&gt; half(8)\n4\n</code>"]
    {
        assert!(task.public.description.contains(part), "{}", task.public.description);
    }
    let Goal::Repair { fix, helpers, .. } = &task.goal else { panic!() };
    assert_eq!(fix.as_deref(), Some("return box.n/2;"));
    assert_eq!(
        helpers.iter().map(|file| &file.name).collect::<Vec<_>>(),
        ["Box.java", "Oracle.java"]
    );
    check(Some(&out)).unwrap();
}
