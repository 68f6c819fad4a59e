"""Small Fortran and Ada projects. In each, `30` is the rate and `120` what a test expects."""

FORTRAN_RATE = "src/rate.inc"
FORTRAN = {
    "fpm.toml": 'name = "fees"\n',
    FORTRAN_RATE: "integer, parameter :: rate = 30\n",
    "src/fees.f90": """module fees
  include "rate.inc"
contains
  integer function fee(n)
    integer, intent(in) :: n
    fee = n * rate
  end function
end module
""",
    "test/check.f90": "program check\nuse fees\nif (fee(4) /= 120) error stop 'wrong fee'\nend\n",
}

ADA_RATE = "src/fees.adb"
ADA = {
    "fees.gpr": """project Fees is
   for Source_Dirs use ("src");
   for Object_Dir use "obj";
end Fees;
""",
    "src/fees.ads": "package Fees is\n   function Fee (N : Integer) return Integer;\nend Fees;\n",
    ADA_RATE: """package body Fees is
   function Fee (N : Integer) return Integer is (N * 30);
end Fees;
""",
    "tests/tests.gpr": """with "../fees.gpr";
project Tests is
   for Object_Dir use "obj";
   for Main use ("check.adb");
end Tests;
""",
    "tests/check.adb": """with Fees;
procedure Check is
begin
   if Fees.Fee (4) /= 120 then raise Program_Error with "wrong fee"; end if;
end Check;
""",
}

# Its driver exits with 0 whatever happens.
AUNIT = ADA | {
    "tests/tests.gpr": 'with "aunit";\n' + ADA["tests/tests.gpr"],
    "tests/cases.ads": """with AUnit.Simple_Test_Cases, AUnit.Test_Suites;
package Cases is
   type Four is new AUnit.Simple_Test_Cases.Test_Case with null record;
   function Name (T : Four) return AUnit.Message_String is (AUnit.Format ("charges for four"));
   procedure Run_Test (T : in out Four);
   function Suite return AUnit.Test_Suites.Access_Test_Suite;
end Cases;
""",
    "tests/cases.adb": """with AUnit.Assertions, Fees;
package body Cases is
   procedure Run_Test (T : in out Four) is
   begin
      AUnit.Assertions.Assert (Fees.Fee (4) = 120, "wrong fee");
   end Run_Test;
   function Suite return AUnit.Test_Suites.Access_Test_Suite is
      Made : constant AUnit.Test_Suites.Access_Test_Suite := AUnit.Test_Suites.New_Suite;
   begin
      Made.Add_Test (new Four);
      return Made;
   end Suite;
end Cases;
""",
    "tests/check.adb": """with AUnit.Reporter.Text, AUnit.Run, Cases;
procedure Check is
   procedure Run is new AUnit.Run.Test_Runner (Cases.Suite);
   Reporter : AUnit.Reporter.Text.Text_Reporter;
begin
   Run (Reporter);
end Check;
""",
}

CRATE = 'name = "fees"\ndescription = "Fees"\nversion = "0.1.0"\n'


def set_up_alire(folder, monkeypatch, *, ready=True):
    """Settings with an empty index of their own, so that Alire has nothing to download."""
    for variable in ("ALR_CONFIG", "ALIRE_SETTINGS_DIR"):
        monkeypatch.setenv(variable, str(folder))
    files = {
        "index/index/index.toml": 'version = "1.2.1"\n',
        "indexes/local/index.toml": f'name = "local"\npriority = 1\nurl = "file://{folder}/index"\n',
        "config.toml": "[toolchain]\nassistant = false\n" if ready else "",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
