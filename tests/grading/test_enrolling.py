from lessons_lib.grading.intake.people import Person
from lessons_lib.grading.store.record import open_record
from lessons_lib.grading.store.students import enrol, known_people


def test_a_second_grader_keeps_the_students_whom_the_first_is_still_grading(tmp_path):
    for name in ("Ana Lopez", "Min Kim"):
        with open_record(tmp_path / "record") as record:
            enrol(record, [Person(name, (), False)])
            known = known_people(record)
    assert [person.name for person in known.values()] == ["Ana Lopez", "Min Kim"]
