# Downloads the listed gems through Bundler's own mirrors and credentials. Bundler's commands
# cannot, since each of them first runs the Gemfile.
require "bundler"
require "json"
require "rubygems/remote_fetcher"

AT_ONCE = 4
list, folder = ARGV
$stdout.sync = true

def download(file, registries)
  failure = "the lock file names no registry"
  registries.each do |registry|
    address = Bundler::Source::Rubygems.new("remotes" => [registry]).remotes.first
    base = Bundler::Source::Rubygems::Remote.new(address).uri
    return Gem::RemoteFetcher.fetcher.fetch_path("#{base.to_s.chomp("/")}/gems/#{file}")
  rescue Gem::RemoteFetcher::FetchError => error
    failure = error.message.gsub(%r{//[^/\s]*@}, "//")
  end
  raise failure
end

def comes_with_ruby?(name, version)
  Gem::Specification.find_all_by_name(name, version).any?(&:default_gem?)
end

queue = Queue.new
JSON.parse(File.read(list)).each do |name, version, platform, registries|
  next unless platform.empty? || Gem::Platform.new(platform) === Gem::Platform.local

  file = "#{[name, version, platform].reject(&:empty?).join("-")}.gem"
  queue << [name, version, file, registries] unless File.exist?(File.join(folder, file))
end
queue.close

# Loaded here, since autoload in threads is not safe in every Ruby.
Bundler::Source::Rubygems::Remote
Gem::RemoteFetcher.fetcher

Array.new(AT_ONCE) do
  Thread.new do
    while (entry = queue.pop)
      name, version, file, registries = entry
      puts "Fetching #{file}"
      begin
        File.binwrite(File.join(folder, file), download(file, registries))
      rescue StandardError => error
        next if comes_with_ruby?(name, version)

        warn "error: could not download #{file}: #{error.message}"
        exit! 1
      end
    end
  end
end.each(&:join)
