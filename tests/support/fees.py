"""One small project in several languages. Its fee is `n * 30`, and a test expects 120 for 4."""

from pathlib import Path

import pytest

from .repos import needs

DEBIAN_MAVEN = [
    needs("mvn"),
    pytest.mark.slow,
    pytest.mark.skipif(
        not Path("/usr/share/maven-repo/org/apache/maven/surefire").is_dir(),
        reason="needs Maven's plug-ins from Debian; see .ci/run",
    ),
]
_POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source>
<maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>%s</groupId><artifactId>%s</artifactId>
<version>%s</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>2.22.3</version>
</plugin></plugins></build></project>
"""
JAVA, JAVA_TESTS = "src/main/java/shop/Fees.java", "src/test/java/shop/FeesTest.java"
_JAVA_TESTS = """\
package shop;
import %s.*;
import static %s.*;

public class FeesTest {
  @Test public void isFreeForNothing() { assertEquals(0, Fees.fee(0)); }
  @Test public void charges() {
    assertEquals(120, Fees.fee(4));
  }
}
"""
JUNIT_4 = {
    ".gitignore": "target/\n",
    # Debian's own repository has the plug-ins, so nothing is downloaded.
    ".mvn/maven.config": "--offline -Dmaven.repo.local=/usr/share/maven-repo\n",
    "pom.xml": _POM % ("junit", "junit", "4.x"),
    JAVA: "package shop;\npublic class Fees {\n"
    "  static int fee(int n) {\n    return n * 30;\n  }\n}\n",
    JAVA_TESTS: _JAVA_TESTS % ("org.junit", "org.junit.Assert"),
}
JUNIT_5 = JUNIT_4 | {
    "pom.xml": _POM % ("org.junit.jupiter", "junit-jupiter-engine", "debian"),
    JAVA_TESTS: _JAVA_TESTS % ("org.junit.jupiter.api", "org.junit.jupiter.api.Assertions"),
}

RUBY, SPECS, RUBY_TESTS = "lib/fees.rb", "spec/fees_spec.rb", "test/fees_test.rb"
_RUBY = "module Fees\n  def self.fee(n)\n    n * 30\n  end\nend\n"
RSPEC = {
    RUBY: _RUBY,
    SPECS: """\
require 'fees'

RSpec.describe Fees do
  it('is free for nothing') { expect(Fees.fee(0)).to eq 0 }

  describe '.fee' do
    it 'charges' do
      expect(Fees.fee(4)).to eq 120
    end
  end
end
""",
}
MINITEST = {
    RUBY: _RUBY,
    "Rakefile": "require 'rake/testtask'\n"
    "Rake::TestTask.new { |t| t.pattern = 'test/*_test.rb' }\n",
    RUBY_TESTS: """\
require 'minitest/autorun'
require 'fees'

class FeesTest < Minitest::Test
  def test_is_free_for_nothing
    assert_equal 0, Fees.fee(0)
  end

  def test_charges
    assert_equal 120, Fees.fee(4)
  end
end
""",
}

SHELL = {
    "Makefile": "test:\n\t@sh tests/run.sh\n",
    "fees.sh": "fee() { n=$1; echo $((n * 30)); }\n",
    "tests/run.sh": """\
set -e
. ./fees.sh
test "$(fee 0)" = 0
test "$(fee 4)" = 120
echo fine
""",
}
