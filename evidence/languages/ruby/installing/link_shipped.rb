# Makes a gem folder of links to Bundler and to the gems that come with Ruby. Ruby's default gems
# need none. Gems that are named after the folder are left out.
require "fileutils"

# RubyGems keeps no mark on them. These are the "bundled gems" of Ruby 2.7 to 3.4.
SHIPPED = %w[
  minitest power_assert rake test-unit rexml rss net-ftp net-imap net-pop net-smtp net-telnet xmlrpc
  matrix prime rbs typeprof debug racc abbrev base64 bigdecimal csv drb getoptlong mutex_m nkf
  observer resolv-replace rinda syslog repl_type_completor
].freeze

folder, *locked = ARGV

def link(target, path)
  return unless File.exist?(target)

  FileUtils.mkdir_p(File.dirname(path))
  File.symlink(target, path)
end

# A newer version is one that somebody installed.
gems = (SHIPPED - locked).map { |name| Gem::Specification.find_all_by_name(name).min_by(&:version) }
gems << Gem::Specification.find_all_by_name("bundler").max_by(&:version)
FileUtils.mkdir_p(folder)
gems.compact.reject(&:default_gem?).each do |gem|
  link(gem.loaded_from, File.join(folder, "specifications", gem.spec_name))
  link(gem.full_gem_path, File.join(folder, "gems", gem.full_name))
  link(gem.extension_dir, File.join(folder, gem.extension_dir.delete_prefix(gem.base_dir)))
end
